"""The review queue, and Accept and Ignore."""
