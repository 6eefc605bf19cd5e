<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/loopscope/record">
    <file>sitecustomize.py</file>
  </gresource>
</gresources>
