@echo off
where /q py
if errorlevel 1 (python "%~dp0start" %*) else (py -3 "%~dp0start" %*)
exit /b %errorlevel%
