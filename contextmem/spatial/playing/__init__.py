"""What do you do, or your class? The Play page, and the classes that a server keeps."""
