numlane_add_package(linalg)
