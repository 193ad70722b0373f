<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cochannel-project">
    <comment>cochannel-gui project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="cochannel-gui"/>
    <glob pattern="*.cochannel"/>
  </mime-type>
</mime-info>
