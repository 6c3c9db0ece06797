tensorscope_sources(app
    SourceTree.cpp
    SourceTreeModel.cpp
    TreeDelegate.cpp
    TreeItems.cpp
)
