tensorscope_sources(views
    FindingTree.cpp
    HealthList.cpp
)
