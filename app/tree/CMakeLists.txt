tensorscope_sources(app
    Branches.cpp
    Scopes.cpp
    SourceTree.cpp
    SourceTreeModel.cpp
    TreeDelegate.cpp
    TreeItems.cpp
)
