tensorscope_sources(model
    LoggedMesh.cpp
)
