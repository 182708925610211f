numlane_add_package(padding DEPENDS statistics)
