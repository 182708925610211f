numlane_add_package(random DEPENDS linalg)
