content-hidden-words = Words that only some readers see
content-source-changed = Its words and links are the same, but its source has changed:
