numlane_add_package(sets)
