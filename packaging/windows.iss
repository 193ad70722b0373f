; Inno Setup installer for the bundle that build.py makes. Untested.
[Setup]
AppName=cochannel-gui
AppVersion={#Version}
DefaultDirName={autopf}\cochannel-gui
PrivilegesRequired=lowest
ChangesAssociations=yes
OutputDir=..\dist
OutputBaseFilename=cochannel-gui-setup

[Files]
Source: "..\dist\cochannel-gui\*"; DestDir: "{app}"; Flags: recursesubdirs

[Icons]
Name: "{autoprograms}\cochannel-gui"; Filename: "{app}\cochannel-gui.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.cochannel"; ValueType: string; ValueData: "CochannelProject"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\CochannelProject\DefaultIcon"; ValueType: string; ValueData: "{app}\cochannel-gui.exe,0"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\CochannelProject\shell\open\command"; ValueType: string; ValueData: """{app}\cochannel-gui.exe"" ""%1"""; Flags: uninsdeletekey
