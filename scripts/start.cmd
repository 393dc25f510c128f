@echo off
py -3 --version >nul 2>&1
if errorlevel 1 (python "%~dp0start" %*) else (py -3 "%~dp0start" %*)
exit /b %errorlevel%
