tensorscope_sources(views
    HealthList.cpp
)
