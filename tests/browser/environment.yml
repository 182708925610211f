# The browser that `npm test` installs if the machine has no Firefox.
name: numlane-firefox
channels:
  - conda-forge
  - nodefaults
dependencies:
  - firefox
  - gtk3
  - alsa-lib
  - dbus
