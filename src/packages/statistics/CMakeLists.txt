numlane_add_package(statistics DEPENDS sets)
