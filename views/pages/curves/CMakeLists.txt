tensorscope_sources(views
    CardFrame.cpp
    CardGrid.cpp
    ChartOverlay.cpp
    CurveCard.cpp
    CurveControls.cpp
    CurveRecipes.cpp
    CurvesPage.cpp
    PageState.cpp
    ReadoutTable.cpp
    RunTableView.cpp
    StepSlider.cpp
    TagPicker.cpp
    Zooming.cpp
)

add_subdirectory(summaries)
