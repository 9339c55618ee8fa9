#!/bin/sh
# Makes level.jpg, the level's default view. It needs build/bin/mote and ImageMagick.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

../../build/bin/mote level -o "$scratch/level.png" --size 1600x900
convert "$scratch/level.png" -quality 88 -sampling-factor 1x1 -strip level.jpg
