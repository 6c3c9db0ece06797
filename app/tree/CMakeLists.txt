tensorscope_sources(app
    Branches.cpp
    SourceTree.cpp
    SourceTreeModel.cpp
    TreeDelegate.cpp
    TreeItems.cpp
)
