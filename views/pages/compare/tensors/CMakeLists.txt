tensorscope_sources(views
    ComparisonView.cpp
    PairPictures.cpp
    PairRecipe.cpp
    PairTableModel.cpp
    PairTableView.cpp
    PairView.cpp
)
