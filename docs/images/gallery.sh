#!/bin/sh
# Makes gallery.jpg, the README's picture of every built-in effect. It needs build/bin/mote and ImageMagick.
set -eu
cd "$(dirname "$0")"
stills=$(mktemp -d)
trap 'rm -r "$stills"' EXIT

set --
for effect in fountain campfire fireworks explosion portal galaxy tornado rocket \
              aurora sparks wisps rain confetti snow distributions; do
    ../../build/bin/mote render "$effect" -o "$stills/$effect.png" --size 1000x625
    set -- "$@" -label "$effect" "$stills/$effect.png"
done
montage -background '#0a0b10' -fill '#b8bcc8' -font DejaVu-Sans -pointsize 15 "$@" \
    -tile 5x -geometry 320x200+3+2 -quality 88 -sampling-factor 1x1 -strip gallery.jpg
