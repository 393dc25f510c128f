@echo off
py -3 --version >nul 2>&1
if errorlevel 1 (python "%~dp0setup" %*) else (py -3 "%~dp0setup" %*)
exit /b %errorlevel%
