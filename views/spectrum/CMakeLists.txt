tensorscope_sources(views
    SpectrumFigure.cpp
    SpectrumRecipe.cpp
)
