find_package(glm REQUIRED)
find_package(xsimd REQUIRED)
# xsimd 8.1 names xtl, which it does not need and does not bring.
set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "")
