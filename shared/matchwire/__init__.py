"""The library that every Matchwire service uses."""
