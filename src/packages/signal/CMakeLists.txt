numlane_add_package(signal)
