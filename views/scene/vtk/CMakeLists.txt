tensorscope_module(scene views)
tensorscope_sources(scene
    Contour.cpp
    SceneProps.cpp
    VtkStage.cpp
)

# Linking the libraries themselves, and not asking for VTK's package, spares each configuration a search for MPI
# and Python.
find_path(VTK_INCLUDE_DIR vtkVersionMacros.h PATH_SUFFIXES vtk-9.1 vtk-9.2 vtk-9.3 vtk REQUIRED)
target_include_directories(scene SYSTEM PRIVATE ${VTK_INCLUDE_DIR})
string(REGEX MATCH "-[0-9.]+$" vtk_suffix ${VTK_INCLUDE_DIR})
foreach(library CommonCore CommonDataModel CommonExecutionModel CommonMisc FiltersCore RenderingCore RenderingOpenGL2
                RenderingVolume RenderingVolumeOpenGL2 sys)
    find_library(VTK_${library}_LIBRARY vtk${library}${vtk_suffix} REQUIRED)
    target_link_libraries(scene PRIVATE ${VTK_${library}_LIBRARY})
endforeach()
