numlane_add_package(bits)
