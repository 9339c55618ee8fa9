#!/bin/bash
# Draws the pictures of docs/random.md: each distribution's histogram, beside a spray whose sideways speed it
# shapes. Needs build/bin/mote and ImageMagick.
set -euo pipefail
images=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mote=$images/../../build/bin/mote
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

draw() {
    local name=$1 density=${2:-}
    cat >spray.toml <<END
[scene]
camera = [0, 2.4, 16]
target = [0, 2.4, 0]
field_of_view = 20
sky = "#000000"
horizon = "#000000"
ground = false

[[emitter]]
rate = 14000
shape = { position = [0, 4.8, 0] }
direction = { axis = [1, 0, 0], spread = 1 }
speed = { range = [-3.6, 3.6], distribution = "$name" ${density:+, density = $density} }
gravity = [0, -9.81, 0]
size = 0.014
brightness = 1.8
color_over_life = [[0, "#ffffff20"], [0.45, "#48c4ffa0"], [0.9, "#3880ff"], [1, "#3860ff00"]]
form = "stretched"
stretch = 0.012
blend = "additive"
END
    "$mote" render spray.toml --size 840x630 -o spray.png
    "$mote" random --distribution "$name" ${density:+--density "$density"} --histogram plot.png
    convert plot.png \( spray.png -alpha off +level-colors "#0d101a,white" \) +append -resize 50% \
        +dither -colors 255 -strip "PNG8:$images/$name.png"
}

for name in uniform pinch bowl cubic gaussian; do
    draw "$name"
done
draw curve "[[0, 0], [0.2, 1], [0.45, 0], [0.65, 0], [0.65, 0.6], [1, 0.2]]"
