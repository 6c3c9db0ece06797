tensorscope_sources(readers
    Inventory.cpp
    PartGrouping.cpp
    RunLinking.cpp
    RunPlan.cpp
)
