content-hidden-words = Palabras que no todos verán
content-source-changed = Sus palabras y enlaces son los mismos, pero su código ha cambiado:
