#!/bin/sh
# Makes the known folders of the prefix in WINEPREFIX follow a test's home, as those of Windows do.
# Wine takes %USERPROFILE% from the user's name, but any other variable from the process.
set -eu
: "${WINEPREFIX:?name a prefix that is for tests alone}"

follow() {
    wine reg add 'HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders' \
        /f /t REG_EXPAND_SZ /v "$1" /d "%HOMEDRIVE%%HOMEPATH%\\$2"
}

follow AppData 'AppData\Roaming'
follow 'Local AppData' 'AppData\Local'
follow '{A520A1A4-1780-4FF6-BD18-167343C5AF16}' 'AppData\LocalLow'
follow '{4C5C32FF-BB9D-43B0-B5B4-2D72E54EAAA4}' 'Saved Games'
follow Personal Documents
