tensorscope_sources(views
    CardFrame.cpp
    CardGrid.cpp
    ChartOverlay.cpp
    CurveCard.cpp
    CurveControls.cpp
    CurveRecipes.cpp
    CurvesPage.cpp
    DeriveDialog.cpp
    PageState.cpp
    ReadoutTable.cpp
    StepSlider.cpp
    TagPicker.cpp
    Zooming.cpp
)

add_subdirectory(summaries)
add_subdirectory(sweep)
