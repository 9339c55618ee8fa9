// The plan of the view that is being extracted; see ViewArguments in engine/src/gpu/layout.hpp.

layout(std430, binding = 3) restrict buffer DrawPlan { uint plan[]; };

uint plan_word(uint index) { return plan[index]; }
