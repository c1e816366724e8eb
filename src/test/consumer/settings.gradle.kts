pluginManagement {
    repositories {
        mavenCentral()
    }
}
rootProject.name = "list-keys"
