"""The method `best`, which learns any game that has no learner of its own."""
