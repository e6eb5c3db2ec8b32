"""Tests of the runner. Only the model is scripted, and every page is local."""
