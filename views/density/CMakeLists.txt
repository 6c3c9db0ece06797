# Every command pays for loading these, so they are as few as can draw the scene. Linking the libraries
# themselves, and not asking for VTK's package, also spares each configuration a search for MPI and Python.
find_path(VTK_INCLUDE_DIR vtkVersionMacros.h PATH_SUFFIXES vtk-9.1 vtk-9.2 vtk-9.3 vtk REQUIRED)
string(REGEX MATCH "-[0-9.]+$" vtk_suffix ${VTK_INCLUDE_DIR})
foreach(module CommonCore CommonDataModel CommonExecutionModel CommonMisc FiltersCore RenderingCore RenderingOpenGL2
               RenderingVolume RenderingVolumeOpenGL2 sys)
    find_library(VTK_${module}_LIBRARY vtk${module}${vtk_suffix} REQUIRED)
    target_link_libraries(views PRIVATE ${VTK_${module}_LIBRARY})
endforeach()

tensorscope_sources(views
    DensityFigures.cpp
    DensityOptions.cpp
    DensityPage.cpp
    DensityRecipes.cpp
    Mesh.cpp
    Pane.cpp
    PaneGrid.cpp
    Refinement.cpp
    SceneOverlay.cpp
    SceneProps.cpp
    SceneRenderer.cpp
    SceneView.cpp
    Setting.cpp
    SlicePane.cpp
    SlicePicture.cpp
    SlicePlot.cpp
    Solids.cpp
    ThresholdHistogram.cpp
    VolumeFiles.cpp
)
target_include_directories(views SYSTEM PRIVATE ${VTK_INCLUDE_DIR})
