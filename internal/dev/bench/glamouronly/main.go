// Command glamouronly does nothing but link Glamour. It is the floor for start-up.
package main

import _ "charm.land/glamour/v2"

func main() {}
