#!/bin/sh
# Makes viewer.jpg and first-effect.jpg. It needs build/bin/mote, ImageMagick, Xvfb and xdotool.
set -eu
cd "$(dirname "$0")"
mote=../../build/bin/mote

if [ $# -eq 0 ]; then
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    awk '/^```/ { keep = /toml/; next } keep' ../first-effect.md >"$scratch/sparks.toml"
    $mote render "$scratch/sparks.toml" -o "$scratch/sparks.png" --size 880x495 --time 4
    convert "$scratch/sparks.png" -quality 88 -sampling-factor 1x1 -strip first-effect.jpg
    xvfb-run -a -s '-screen 0 1360x820x24' sh viewer.sh screenshot
    exit
fi

$mote play fountain &
trap 'kill $! && wait' EXIT
xdotool search --sync --name ' - Mote$' windowfocus sleep 4 key space sleep 2
xdotool mousemove 1000 600 sleep 1 click --repeat 8 --delay 200 5 mousemove 700 15 sleep 2
import -window root -quality 90 -sampling-factor 1x1 -strip viewer.jpg
