<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-archclust">
    <comment>ArchClust project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="archclust"/>
    <glob pattern="*.archclust"/>
  </mime-type>
</mime-info>
