<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.loopscope.Loopscope</id>
  <!-- Of this file only; software centres skip an entry that has none. -->
  <metadata_license>CC0-1.0</metadata_license>
  <name>Loopscope</name>
  <summary>Debug tensor-compiler schedules</summary>
  <description>
    <p>
      Loopscope shows each step of an Apache TVM or AutoFuse schedule as a structural diff and as a
      graph. It explains why a call is refused, finds the calls that change the answer, and offers
      fixes that it has checked.
    </p>
    <p>It has its own compiler, so it needs neither Python nor TVM, and it never executes a script.</p>
  </description>
  <launchable type="desktop-id">org.loopscope.Loopscope.desktop</launchable>
  <provides>
    <binary>loopscope</binary>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
