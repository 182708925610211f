numlane_add_package(fft)
