// What strip.vert hands to the fragment shader. In each pair, x is for the segment's start and y for its end.

STRIP_VARYING vec2 v_inside;    // The distance from each end, which is negative beyond it.
STRIP_VARYING vec2 v_way;       // The same as a share of the segment, and fanned out round gentle joints.
STRIP_VARYING vec2 v_unshared;  // Positive beyond the part that each neighbour is sure to cover.
flat STRIP_VARYING vec3 v_seams[2];  // Lines on the screen, with this segment on their positive side.
flat STRIP_VARYING vec4 v_widths;    // As drawn, and then as they are.
flat STRIP_VARYING vec4 v_colors[2];
flat STRIP_VARYING vec2 v_along;
