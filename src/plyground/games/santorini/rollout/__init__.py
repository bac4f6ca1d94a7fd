"""Max Berner's network, trained on the results of playing games out."""
