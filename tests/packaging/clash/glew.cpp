// GLEW's header cannot share a file with glad's.

#include <GL/glew.h>

bool glew_works() {
    glewExperimental = GL_TRUE;
    return glewInit() == GLEW_OK && glCreateProgram() != 0;
}
