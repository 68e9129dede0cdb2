#!/bin/sh
# Writes a dated backup into FOLDER and then, only if that worked, deletes those older than two weeks.
# Run it in the folder of constancia.toml.
set -eu
folder=${1:?usage: constancia-backup FOLDER}
mkdir -p "$folder"
constancia backup "$folder/constancia-$(date -u +%Y%m%dT%H%M%SZ).dump"
find "$folder" -maxdepth 1 -name 'constancia-*.dump' -mtime +13 -delete
