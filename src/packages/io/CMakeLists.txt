numlane_add_package(io LIBRARIES fast_float)
