; The Windows setup program. windows.py defines BUNDLE, SETUP, VERSION, PYTHON_DLL and COMPRESSOR.
Unicode true
SetCompressor ${COMPRESSOR}
Name "ArchClust"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\ArchClust"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "ArchClust ${VERSION}"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define PYTHON "$INSTDIR\python\pythonw.exe"
!define ARGUMENTS '-I "$INSTDIR\start.py" archclust'
!define ICON "$INSTDIR\archclust.ico"
!define SHORTCUT "$SMPROGRAMS\ArchClust.lnk"
!define EXTENSION_KEY "Software\Classes\.archclust"
!define TYPE_KEY "Software\Classes\ArchClust.Project"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ArchClust"

InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${BUNDLE}\archclust.ico"
!define MUI_UNICON "${BUNDLE}\archclust.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ArchClust ${VERSION} for you alone. It needs no administrator and no internet connection."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Removes only what setup put there, so that a project saved in this folder survives.
!macro RemoveProgram
    ${If} ${FileExists} "$INSTDIR\archclust.ico"
        ${DoWhile} ${FileExists} "$INSTDIR\python\${PYTHON_DLL}"
            ClearErrors
            Delete "$INSTDIR\python\${PYTHON_DLL}" ; which fails while the program runs
            ${If} ${Errors}
            ${AndIf} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "ArchClust is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL'
                Abort
            ${EndIf}
        ${Loop}
        RMDir /r "$INSTDIR\python"
        RMDir /r "$INSTDIR\compiled"
        RMDir /r "$INSTDIR\licences"
        RMDir /r "$LOCALAPPDATA\ArchClust\Cache"
        Delete "$INSTDIR\archclust.cmd"
        Delete "$INSTDIR\archclust-cli.cmd"
        Delete "$INSTDIR\build.txt"
        Delete "$INSTDIR\start.py"
        Delete "$INSTDIR\uninstall.exe"
        Delete "${ICON}"
    ${EndIf}
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 18362 ; version 1903, for the ICU libraries that Qt takes from Windows
        MessageBox MB_ICONSTOP "ArchClust needs 64-bit Windows 10 (version 1903 or newer) or Windows 11." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Start
    ExecShell open "${SHORTCUT}"
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath "$PROFILE" ; the shortcut's working folder
    CreateShortcut "${SHORTCUT}" "${PYTHON}" '${ARGUMENTS}' "${ICON}" 0 SW_SHOWNORMAL "" "Find groups in archaeometric data"

    WriteRegStr HKCU "${EXTENSION_KEY}" "" "ArchClust.Project"
    WriteRegStr HKCU "${TYPE_KEY}" "" "ArchClust project"
    WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${ICON}"
    WriteRegStr HKCU "${TYPE_KEY}\shell\open" FriendlyAppName "ArchClust"
    WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${PYTHON}" ${ARGUMENTS} "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "ArchClust"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    RMDir "$INSTDIR"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${EXTENSION_KEY}"
    DeleteRegKey HKCU "${TYPE_KEY}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${RefreshShellIcons}
SectionEnd
