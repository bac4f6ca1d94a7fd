"""The release, for what cannot import the whole package."""

VERSION = "0.1.0"
